-- Input errors are soft.
\pset format unaligned
\pset tuples_only on
SELECT v, pg_input_is_valid(v, 'infino_id'), sql_error_code, hint
FROM unnest(ARRAY['12', 'x', '1.5', '2026-01-01', repeat('9', 39)]) v, pg_input_error_info(v, 'infino_id');
SELECT pg_input_is_valid('{1,2}', 'infino_id[]'), pg_input_is_valid('{1,x}', 'infino_id[]');
