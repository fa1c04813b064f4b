-----BEGIN MQSIG SIGNATURE-----
Version: 1
Scheme: snova:q=16,v=3,o=1,ell=2,r=3

y+FCrv9YY60Otd5iCq+fxkFAZvrvMJHH18eSNQ==
-----END MQSIG SIGNATURE-----
