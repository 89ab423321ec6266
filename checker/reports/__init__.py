"""Reports. Each format is a module with `render(report)`."""
