-----BEGIN MQSIG SIGNATURE-----
Version: 1
Scheme: hfe:q=7,n=4,D=14,minus=1,v=1

pmcKr5/GQUBm+u8wkcfXx5I1
-----END MQSIG SIGNATURE-----
