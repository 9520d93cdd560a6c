"""Files as tickets or documents. Everything streams, and a bad row stops no other."""
