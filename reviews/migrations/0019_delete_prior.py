from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reviews", "0018_carry_over_vocabulary")]

    # It held only a count of the ratings, which now speak for each review themselves.
    operations = [migrations.DeleteModel("Prior")]
