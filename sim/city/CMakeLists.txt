ambience_add_module(sim_city FOLDERS . roads services radio save LINK sim_scene)
