import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("classroom", "0002_room_lesson")]

    operations = [
        migrations.RenameModel("Headcount", "PresenceReport"),
        migrations.RenameField("PresenceReport", "followers", "subscriber_count"),
        migrations.RenameField("PresenceReport", "lapses_at", "expires_at"),
        migrations.RenameModel("ShownModel", "BroadcastModel"),
        migrations.AlterField(
            model_name="BroadcastModel",
            name="room",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                primary_key=True,
                related_name="broadcast_model",
                serialize=False,
                to="classroom.room",
            ),
        ),
    ]
