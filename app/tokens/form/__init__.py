"""The form on the left of the Tokens tab."""
