nobody_else: allow
others_affected: ask
irreversible: ask
money: never
