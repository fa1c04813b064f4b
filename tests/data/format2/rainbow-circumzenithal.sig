-----BEGIN MQSIG SIGNATURE-----
Version: 1
Scheme: rainbow:q=16,v1=4,o1=2,o2=2,variant=circumzenithal

OGpZx0Hu7luZoT33E71q0Qpv0VE=
-----END MQSIG SIGNATURE-----
