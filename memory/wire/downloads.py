from django.http import FileResponse

from memory.core.transfer.export.exporting import Exported


def download(exported: Exported) -> FileResponse:
    return FileResponse(
        exported.file,
        as_attachment=True,
        filename=exported.name,
        content_type=exported.media_type,
        headers={"Cache-Control": "no-store"},
    )
