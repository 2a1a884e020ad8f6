title: The three papers' tables
tables: [../published/logieval.yaml, ../published/rebus.yaml, ../published/mathall.yaml]
