-- Bad input for a pack is a soft error.
SELECT literal, sql_error_code, detail
FROM unnest(ARRAY['{1}', '{1', '{1,NULL}', '{1.5}', '\x0', '\x02010000']) AS literal,
	pg_input_error_info(literal, 'infino_id_pack');
