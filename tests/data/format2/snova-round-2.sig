-----BEGIN MQSIG SIGNATURE-----
Version: 1
Scheme: snova:q=16,v=3,o=2,ell=2,round=2

BB6XFj9iJyPRZAqvn8ZBQGb67zCRx9fHkjU=
-----END MQSIG SIGNATURE-----
