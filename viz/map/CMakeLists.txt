ambience_add_module(viz_map LINK viz_draw sim_city)
