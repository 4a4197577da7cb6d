"""The recorded cases: a module for each folder of r_fixtures, named like the folder."""
