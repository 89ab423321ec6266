recipe_facts = None
