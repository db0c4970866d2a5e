"""The local web page. It calls the public verbs and has no logic of its own."""
