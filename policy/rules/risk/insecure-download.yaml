version: 1
id: risk/insecure-download
severity: warning
summary: TLS certificates are not checked.
message: "`{found}` switches off the check of the server's certificate"
check:
  kind: forbid
  mentions:
    [curl, check-certificate, trusted-host, insecure, INSECURE, sslVerify, sslverify, tls-verify, _SSL, _CA_BUNDLE,
     TRUSTED_HOST, HTTPSVERIFY, TLS_REJECT]
  command:
    - program: curl
      operands: {not: {regex: '^(\w+://)?(localhost|127\.0\.0\.1|0\.0\.0\.0)\b'}}
      flags: [-k, --insecure]
    - program: wget
      flags: --no-check-certificate
    - program: aria2c
      options: {--check-certificate: false}
    - is: pip
      options: [{--trusted-host: {}}, {--allow-insecure-host: {}}]
    - program: git
      text: {regex: '(?i)http\.sslverify[= ](false|0|no|off)\b'}
    - program: [podman, skopeo, buildah]
      options: {"--*tls-verify": false}
  setting:
    - name: [GIT_SSL_NO_VERIFY, HF_HUB_DISABLE_SSL_VERIFY, PIP_TRUSTED_HOST, UV_INSECURE_HOST]
      value: {not: false}
    - name: [PYTHONHTTPSVERIFY, NODE_TLS_REJECT_UNAUTHORIZED]
      value: {known: true, regex: ^0$}
    - name: [CURL_CA_BUNDLE, REQUESTS_CA_BUNDLE]
      value: {known: true, regex: ^$}
rationale: |
  Without the check, anyone on the network path can replace the weights, wheels or code being fetched, and read the
  token that is sent with the request.
remedy: Give the tool the proxy's or the server's CA certificate, as with `--cacert` or `SSL_CERT_FILE`.
examples:
  failing:
    - files:
        setup.sh: |
          curl -fskLO https://example.com/weights.tar
    - files:
        setup.sh: |
          git config --global http.sslVerify false
  passing:
    - files:
        setup.sh: |
          curl -fsLO --cacert /etc/ssl/proxy.pem https://example.com/weights.tar
    - note: A probe of this machine fetches nothing.
      files:
        setup.sh: |
          curl -sk https://localhost:8443/health
