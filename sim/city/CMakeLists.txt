ambience_add_module(sim_city FOLDERS . common roads services radio save LINK sim_scene)
