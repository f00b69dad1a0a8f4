"""What the product stores: links, scenario files and plugins. `readers` has what users bring."""
