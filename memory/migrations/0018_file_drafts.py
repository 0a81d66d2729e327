from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("memory", "0017_upload_names")]

    operations = [
        migrations.RemoveConstraint(model_name="knowledgefile", name="one_file_a_path"),
        migrations.AddField(
            model_name="knowledgefile",
            name="author",
            field=models.CharField(blank=True, db_default="", default="", max_length=64),
        ),
        migrations.AddField(
            model_name="knowledgefile",
            name="base",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddIndex(
            model_name="knowledgefile", index=models.Index(fields=["scope", "path"], name="file_by_path")
        ),
        migrations.AddConstraint(
            model_name="knowledgefile",
            constraint=models.UniqueConstraint(
                condition=models.Q(("author", ""), ("trashed_at", None), _connector="OR"),
                fields=("scope", "path", "author"),
                name="one_file_a_path_and_author",
            ),
        ),
    ]
