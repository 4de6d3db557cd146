from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reviews", "0013_messages")]
    run_before = [("registry", "0003_activations")]  # It takes the table over.

    operations = [migrations.SeparateDatabaseAndState([], [migrations.DeleteModel("Activation")])]
