
-- A primary key that needs no sequence.
CREATE TABLE orders (id infino_id PRIMARY KEY DEFAULT gen_id(), item text);
INSERT INTO orders (item) VALUES ('tea'), ('cups'), ('kettle') RETURNING *;

-- An id holds the time, the writer and a sequence.
SELECT item, id_timestamp(id), id_writer(id), id_sequence(id) FROM orders ORDER BY id;

-- Fifty million ids, reserved without listing them.
SELECT * FROM gen_id_spans(50000000);
