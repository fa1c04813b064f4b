-----BEGIN MQSIG SIGNATURE-----
Version: 1
Scheme: mayo:q=16,n=5,m=4,o=2,k=2

tp640KR72ATux/RQp+4Hl5QWvAA0veKp/JLgP2w=
-----END MQSIG SIGNATURE-----
