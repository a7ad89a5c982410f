INSERT INTO idgen_bench (payload) SELECT generate_series(1, 100);
