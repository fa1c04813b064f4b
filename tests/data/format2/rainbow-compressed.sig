-----BEGIN MQSIG SIGNATURE-----
Version: 1
Scheme: rainbow:q=256,v1=3,o1=2,o2=2,variant=compressed

uTtFa8WuYkHu7luZoT33E71q0Qpv0VE=
-----END MQSIG SIGNATURE-----
