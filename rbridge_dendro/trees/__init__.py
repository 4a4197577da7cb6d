"""What can be done with any tree: cutting, measuring, converting and rearranging."""
