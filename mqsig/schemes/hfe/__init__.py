"""Hidden Field Equations, as the textbooks have it."""
