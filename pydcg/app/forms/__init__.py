"""Forms, whose fields are made from the options' declarations."""
