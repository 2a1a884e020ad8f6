"""Reading images and sound into the forms that models take."""
