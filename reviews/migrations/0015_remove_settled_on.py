from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("reviews", "0014_move_activations")]

    operations = [migrations.RemoveField("HotelSummary", "settled_on")]
