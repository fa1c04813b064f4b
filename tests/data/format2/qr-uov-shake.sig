-----BEGIN MQSIG SIGNATURE-----
Version: 1
Scheme: qr-uov:q=31,v=6,m=3,ell=3,variant=shake

bQX4r+SxV/Nul5RMdwsk2oMbxCLOHA==
-----END MQSIG SIGNATURE-----
