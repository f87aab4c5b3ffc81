import django.db.models.deletion
from django.db import migrations, models

import mdpsite.server.keys


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Diagram",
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
                ("key_digest", models.CharField(max_length=64)),
                ("frozen", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("saved_at", models.DateTimeField(auto_now_add=True)),
                ("title", models.CharField(max_length=200)),
                ("description", models.CharField(max_length=300)),
                ("states", models.PositiveIntegerField()),
                ("packed", models.BinaryField()),
                (
                    "diagram",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="diagrams.diagram",
                    ),
                ),
            ],
            options={
                "ordering": ("-number",),
                "constraints": [
                    models.UniqueConstraint(
                        fields=("diagram", "number"), name="one_revision_a_number"
                    )
                ],
            },
        ),
    ]
