import { wordsIn } from "../word-set.js";

/** Secrets that their issuer marks, so that they are known without any context. */
export const TOKENS = new RegExp(
  `(?<![A-Za-z0-9])(?:${[
    /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{12,}|(?:ant-)?(?:api|oat|ort)0\d-[\w-]{40,}/,
    /sk-(?=[\w-]{0,200}(?:\d|[A-Z]))(?=[\w-]{0,200}[A-Za-z0-9]{16})[\w-]{20,}/,
    /[sr]k_(?:live|test)_\w{12,}/,
    /gh[pousr]_\w{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|ptt)-[\w-]{16,}|dckr_[po]at_[\w-]{16,}/,
    /(?:xox[a-z]|xapp)-[\w-]{10,}/,
    /(?:xai-|gsk_|hf_|npm_|whsec_|do[opr]_v1_|shp(?:at|ss|ca)_|lin_api_|sbp_|ntn_|r8_|pplx-|nfp_|dapi|pul-)[A-Za-z0-9]{24,}/,
    /(?:pypi-|sntry[su]_|glsa_|glc_|ATATT|PMAK-|sq0(?:atp|csp)-|pscale_(?:pw|tkn)_|sb_secret_|tskey-|fm2_|lsv2_)[\w+/=-]{22,}/,
    /hv[sbr]\.[\w-]{20,}|dp\.(?:st|pt)\.[\w.-]{30,}|AGE-SECRET-KEY-1\w{20,}/,
    // watchmate's own pairing codes and browser tokens.
    /wm(?:pair|web)_[0-9A-F]{8,}/,
    /SG\.[\w-]{16,64}\.[\w-]{16,}/,
    /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])/,
    /AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/,
    /(?<![_-])eyJ[\w-]{8,2000}\.[\w-]{8,}(?:\.[\w-]*)?/,
    // The first line of an RSA, EC, OpenSSH or PKCS #8 private key, in base64.
    /LS0tLS1CRUdJTiB(?:SU0EgUFJJ|FQyBQUklW|PUEVOU1NI|QUklWQVRF)[\w+/=]{16,}/,
  ]
    .map(({ source }) => source)
    .join("|")})`,
  "g",
);

const HINTS = `
  sk- sk_ rk_ ghp_ gho_ ghu_ ghs_ ghr_ _pat_ _oat_ glpat- glrt- gldt- glptt- glsa_ glc_ xox[a-z]- xapp- xai- hf_ npm_
  pypi- whsec_ _v1_ shpat_ shpss_ shpca_ lin_api sbp_ ntn_ r8_ pplx- nfp_ dapi pul- sntry ATATT PMAK- sq0 pscale_
  sb_secret tskey- fm2_ lsv2_ hv[sbr][.] dp[.][sp]t AGE-S wmpair_ wmweb_ SG[.] AKIA ASIA AIza ya29[.] GOCSPX eyJ
  LS0tLS1 api0[0-9]- oat0[0-9]- ort0[0-9]-`;

/** Every token above holds one of these. */
export const TOKEN_HINT = new RegExp(wordsIn(HINTS).join("|"));
