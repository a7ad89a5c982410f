INSERT INTO idgen_bench (payload) VALUES (:client_id);
