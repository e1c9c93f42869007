"""All laws on given outcomes: enclosures over regions of the simplex, and the searches that refine them."""
