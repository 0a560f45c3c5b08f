"""The resident process, which keeps a store open and the model loaded, and its tiny client.

`client`, `hook` and `wire` run on every call, so they import only C modules that load in microseconds:
`_socket` rather than `socket`, `marshal` rather than `json`, and neither `typing` nor `pathlib`.
"""
