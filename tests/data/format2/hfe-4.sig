-----BEGIN MQSIG SIGNATURE-----
Version: 1
Scheme: hfe:q=4,n=5,D=17

BgBulxbDSt6OtR+FyV/OsPgR
-----END MQSIG SIGNATURE-----
