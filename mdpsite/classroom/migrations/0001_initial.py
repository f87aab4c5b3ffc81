import django.db.models.deletion
from django.db import migrations, models

import mdpsite.classroom.codes
import mdpsite.server.keys


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Headcount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("room_id", models.CharField(db_index=True, max_length=22)),
                ("process", models.CharField(max_length=22)),
                ("followers", models.PositiveIntegerField()),
                ("lapses_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Room",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=mdpsite.server.keys.generate_token,
                        max_length=22,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        default=mdpsite.classroom.codes.generate_code, max_length=6, unique=True
                    ),
                ),
                ("key_digest", models.CharField(max_length=64)),
                ("expires_at", models.DateTimeField(db_index=True)),
                ("version", models.PositiveIntegerField(default=1)),
                ("model_revision", models.PositiveIntegerField(default=1)),
                ("questions_asked", models.PositiveIntegerField(default=0)),
                ("view", models.TextField()),
                ("question", models.TextField(default="null")),
            ],
        ),
        migrations.CreateModel(
            name="ShownModel",
            fields=[
                (
                    "room",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="shown",
                        serialize=False,
                        to="classroom.room",
                    ),
                ),
                ("packed", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Vote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("voter", models.CharField(max_length=64)),
                ("answer", models.TextField()),
                (
                    "room",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="classroom.room",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("room", "voter"), name="one_vote_each")
                ],
            },
        ),
    ]
