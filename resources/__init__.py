"""The files that ship with digitpad. As a package, every kind of install can find them."""
