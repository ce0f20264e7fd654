"""The Realm style: a country to travel across. None of it is stored: it follows from the plots and the seed."""
