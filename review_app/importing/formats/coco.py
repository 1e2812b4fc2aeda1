"""A COCO file as a record per picture. Ids are each file's own, so pictures and categories go by name."""

from typing import Any, TypeGuard

from review_app.importing.formats.platform_records import Record
from review_app.model.errors import ReviewError
from review_app.model.i18n import _


def is_coco(document: object) -> TypeGuard[dict[str, Any]]:
    if not isinstance(document, dict) or not all(isinstance(document.get(k), list) for k in ("images", "annotations")):
        return False
    marks = document["annotations"][:1]
    located = all(isinstance(mark, dict) and mark.keys() & {"bbox", "segmentation"} for mark in marks)
    return located and any(isinstance(image, dict) and "file_name" in image for image in document["images"][:1])


def coco_records(name: str, document: dict[str, Any]) -> list[Record]:
    try:
        labels = {str(category["id"]): category["name"] for category in document.get("categories") or []}
        boxes: dict[str, list[Record]] = {str(image["id"]): [] for image in document["images"]}
        if len(boxes) < len(document["images"]):
            raise ReviewError(_("{file} gives two pictures the same id. Export it again.").format(file=name))
        for mark in document["annotations"]:
            if (picture := str(mark["image_id"])) not in boxes:
                message = _("{file} has a box on the picture with the id {id}, and lists no such picture.")
                raise ReviewError(message.format(file=name, id=picture))
            label = labels.get(str(mark.get("category_id")), mark.get("category_id"))
            shape = {key: mark[key] for key in ("bbox", "segmentation") if mark.get(key)}
            boxes[picture].append({"label": label, **shape})
        return [
            {"file_name": image["file_name"].replace("\\", "/"), "coco.boxes": boxes[str(image["id"])]}
            for image in document["images"]
        ]
    except (AttributeError, KeyError, TypeError) as error:
        message = _("{file} is a COCO file with a missing or misshapen field ({cause}). Export it again.")
        raise ReviewError(message.format(file=name, cause=error)) from error
