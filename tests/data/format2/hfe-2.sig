-----BEGIN MQSIG SIGNATURE-----
Version: 1
Scheme: hfe:q=2,n=10,D=9,v=1

zgUKr5/GQUBm+u8wkcfXx5I1
-----END MQSIG SIGNATURE-----
