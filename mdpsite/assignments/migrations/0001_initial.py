import django.db.models.deletion
from django.db import migrations, models

import mdpsite.server.keys


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Assignment",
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
                ("outline", models.BinaryField()),
                ("created_at", models.DateTimeField()),
                ("deadline", models.DateTimeField(null=True)),
                ("max_attempts", models.PositiveIntegerField(null=True)),
                ("feedback_release", models.CharField(default="after_deadline", max_length=20)),
                ("solution_release", models.CharField(default="after_deadline", max_length=20)),
                ("admission", models.CharField(max_length=20)),
                ("retention_days", models.PositiveIntegerField()),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Reference",
            fields=[
                (
                    "assignment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="assignments.assignment",
                    ),
                ),
                ("document", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Student",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("student_id", models.CharField(max_length=100)),
                ("normalized_id", models.TextField()),
                ("name", models.CharField(max_length=100)),
                ("key_digest", models.CharField(max_length=64)),
                ("started_at", models.DateTimeField(null=True)),
                ("extension", models.DateTimeField(null=True)),
                ("corrections", models.BinaryField(null=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="students",
                        to="assignments.assignment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "receipt",
                    models.CharField(default=mdpsite.server.keys.generate_token, max_length=22),
                ),
                ("request_id", models.CharField(blank=True, max_length=64)),
                ("submitted_at", models.DateTimeField()),
                ("work", models.BinaryField()),
                ("work_digest", models.CharField(max_length=64)),
                ("uses_attempt", models.BooleanField(default=True)),
                ("marking", models.BinaryField(null=True)),
                ("summary", models.BinaryField(null=True)),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to="assignments.student",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Variant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("parameters", models.BinaryField()),
                ("statement", models.BinaryField()),
                ("solutions", models.BinaryField()),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="variants",
                        to="assignments.assignment",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="student",
            name="variant",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, to="assignments.variant"
            ),
        ),
        migrations.AddConstraint(
            model_name="student",
            constraint=models.UniqueConstraint(
                fields=("assignment", "normalized_id"), name="unique_student_id"
            ),
        ),
        migrations.AddConstraint(
            model_name="student",
            constraint=models.UniqueConstraint(
                fields=("assignment", "key_digest"), name="unique_student_key"
            ),
        ),
    ]
