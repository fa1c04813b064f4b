-----BEGIN MQSIG SIGNATURE-----
Version: 1
Scheme: qr-uov:q=7,v=6,m=4,ell=2

bQX4r+SxV/Nul5RMdwsk2tgsSSk=
-----END MQSIG SIGNATURE-----
