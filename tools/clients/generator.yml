# openapi-python-client knows few media types, so it is told which are text and which are bytes.
content_type_overrides:
  application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: application/octet-stream
  application/x-ndjson: text/plain
  application/openmetrics-text; version=1.0.0; charset=utf-8: text/plain
  application/wasm: application/octet-stream
