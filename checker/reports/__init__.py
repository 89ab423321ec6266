"""Reports. `formats.FORMATS` names the module of each format."""
