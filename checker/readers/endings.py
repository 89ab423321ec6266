"""What a file's ending rules out, so that a large tree need not be opened whole."""

from __future__ import annotations

DOCUMENTS = frozenset("md mdx markdown rst adoc txt html ipynb".split())
_BINARY = """png jpg jpeg gif webp svg ico pdf mp3 mp4 wav flac webm ttf otf woff woff2 zip gz tgz xz zst bz2 tar whl
    jar so a o pyc wasm cubin bin pt pth safetensors gguf onnx npy npz pkl parquet db sqlite pptx xlsx docx
    pickle joblib pb tflite h5 keras ckpt pdiparams pdmodel bst arrow"""
_RECORDS = "log out err csv tsv jsonl patch diff lock sum map snap golden po drawio excalidraw"
_NO_LAUNCHERS = "c cc cpp h hpp cu cuh hip inl metal proto pyi css scss"
_INERT = frozenset(f"{_BINARY} {_RECORDS} {_NO_LAUNCHERS}".split())
_DATA = frozenset(f"{_BINARY} csv tsv jsonl".split())
_TEMPLATES = "j2 jinja jinja2 tpl tmpl tftpl template in erb"
_OTHER_LANGUAGES = "json toml xml tf go rs java js jsx mjs ts tsx"
_NOT_SCRIPTS = _INERT | DOCUMENTS | frozenset(f"{_TEMPLATES} {_OTHER_LANGUAGES}".split())


def ending(path: str) -> str:
    _, dot, last = path.rpartition("/")[2].rpartition(".")
    return last.lower() if dot else ""


def is_document(path: str) -> bool:
    """Whether a file is for people to read, so that a command in it is only shown. A `.txt` file may be for a tool."""
    return (last := ending(path)) in DOCUMENTS and last != "txt"


def is_data(path: str) -> bool:
    """Whether a file is binary or a data set, and so runs no other file and reads no variable."""
    return ending(path) in _DATA


def may_start_engine(path: str) -> bool:
    """False for binary files, for records such as logs and patches, and for languages that launch nothing."""
    return ending(path) not in _INERT


def may_be_script(path: str) -> bool:
    """Whether a file's first line can make it a script. A script's template is none."""
    return ending(path) not in _NOT_SCRIPTS
