# openapi-python-client knows few media types, and these two are text.
content_type_overrides:
  application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: application/octet-stream
  application/x-ndjson: text/plain
  application/openmetrics-text; version=1.0.0; charset=utf-8: text/plain
