import { randomUUID } from 'node:crypto';
import {
  type AuthOptions,
  auth,
  ClientCredentialsProvider,
  computeScopeUnion,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import { messageOf, ServerError } from '../../base/errors.js';
import { patientFetch } from '../../base/patient-fetch.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { excerpt, withoutSlash } from '../../base/text.js';
import type { OAuthOptions } from '../target/target.js';
import { readBody } from './http-body.js';
import { listenForRedirect, showSignIn } from './oauth-browser.js';

const MAX_ANSWER_BYTES = 2 ** 20;
const QUIET = { warn: (): void => {} };

const issuerOf = (found: OAuthDiscoveryState): string =>
  found.authorizationServerMetadata?.issuer ?? found.authorizationServerUrl;
/** An `https:` address as the ID names a client ID metadata document. An issuer that takes none is registered with. */
const isDocument = ({ clientId, clientSecret }: OAuthOptions): boolean =>
  !clientSecret && /^https:\/\/[^/]+\/./.test(clientId ?? '');

/** The SDK reads each answer whole. */
async function boundedFetch(url: string | URL, init: RequestInit | undefined, seconds: number): Promise<Response> {
  const response = await patientFetch(url, { ...init, signal: AbortSignal.timeout(Math.ceil(seconds * 1000)) });
  const bounded = new Response((await readBody(response, MAX_ANSWER_BYTES)) || null, response);
  return Object.defineProperties(bounded, { url: { value: response.url }, redirected: { value: response.redirected } });
}

/** Gets and renews the access token for one server. Tokens are kept in memory only. */
export class OAuthSession {
  private tokens: StoredOAuthTokens | undefined;
  private client: StoredOAuthClientInformation | undefined;
  /** The only issuer to log in with. A client that the user registered stays with the first that it meets. */
  private issuer: string | undefined;
  /** All that has been asked for so far. */
  private scope: string | undefined;
  private resourceMetadataUrl: URL | undefined;
  private port: number;

  constructor(
    private readonly serverUrl: URL,
    private readonly options: OAuthOptions,
    private readonly secrets: Secrets,
    private readonly timeoutSeconds: number,
  ) {
    const { clientId, clientSecret, issuer, port } = options;
    if (clientId && !isDocument(options)) this.client = { client_id: clientId, client_secret: clientSecret };
    this.port = port ?? 0;
    this.issuer = issuer;
  }

  /** `null` when the server wants a scope that has been asked for already, which another login would not bring. */
  async accessToken(challenge: Response): Promise<string | null> {
    const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(challenge);
    this.resourceMetadataUrl = resourceMetadataUrl ?? this.resourceMetadataUrl;
    const wantsMore = challenge.status === 403;
    if (wantsMore && this.tokens && computeScopeUnion(this.scope, scope) === computeScopeUnion(this.scope)) return null;
    const request: AuthOptions = {
      serverUrl: this.serverUrl,
      resourceMetadataUrl: this.resourceMetadataUrl,
      // A refreshed token has the old scope, so a demand for more needs a new login.
      forceReauthorization: wantsMore,
      fetchFn: (url, init) => boundedFetch(url, init, this.timeoutSeconds),
    };
    const { clientId, clientSecret, browser } = this.options;
    try {
      const found = await this.discover(request);
      // The user's choice replaces the server's advice, until a request fails for want of more.
      const advised = this.options.scope && !wantsMore ? undefined : scope;
      this.scope =
        computeScopeUnion(this.scope, this.options.scope, advised) ??
        found.resourceMetadata?.scopes_supported?.join(' ');
      request.scope = this.scope;
      if (clientId && clientSecret && !browser) await this.useClientCredentials(request, found, clientId, clientSecret);
      else await this.useBrowser(request, found);
      if (!this.tokens) throw new Error('the issuer gave no token');
    } catch (error) {
      throw new ServerError(
        `OAuth login failed: ${excerpt(this.secrets.mask(messageOf(error)), 300)}`,
        'Check the client ID, secret, scope and issuer, or pass a token with --header "Authorization: Bearer …".',
      );
    }
    for (const token of [this.tokens.access_token, this.tokens.refresh_token]) {
      if (token) this.secrets.add('the OAuth token', token);
    }
    return this.tokens.access_token;
  }

  /** Asks anew for each login, since a server may move to another issuer. */
  private async discover(request: AuthOptions): Promise<OAuthDiscoveryState> {
    const found = await discoverOAuthServerInfo(this.serverUrl, request);
    const issuer = issuerOf(found);
    if (this.issuer && withoutSlash(this.issuer) !== withoutSlash(issuer))
      throw new Error(`the server names the issuer ${issuer}, and not ${this.issuer}`);
    if (this.options.clientId) this.issuer = issuer;
    const { client_id_metadata_document_supported: takesDocuments, registration_endpoint: registers } =
      found.authorizationServerMetadata ?? {};
    if (isDocument(this.options) && (takesDocuments || !registers))
      this.client ??= { client_id: this.options.clientId as string };
    return found;
  }

  private async useClientCredentials(
    request: AuthOptions,
    found: OAuthDiscoveryState,
    clientId: string,
    clientSecret: string,
  ): Promise<void> {
    const provider = new ClientCredentialsProvider({
      clientId,
      clientSecret,
      expectedIssuer: issuerOf(found),
      scope: this.scope,
      logger: QUIET,
    });
    await auth(provider, request);
    this.tokens = provider.tokens();
  }

  private async useBrowser(request: AuthOptions, found: OAuthDiscoveryState): Promise<void> {
    const metadata = found.authorizationServerMetadata;
    // 2025-03-26 lets an issuer have no metadata at all.
    if (metadata && !metadata.code_challenge_methods_supported)
      throw new Error('the issuer does not offer PKCE: its metadata lacks code_challenge_methods_supported');
    const state = randomUUID();
    const redirect = await listenForRedirect(this.port, state);
    // The client is registered with this address, so a later login must use it again.
    this.port = redirect.port;
    try {
      const provider = this.browserProvider(redirect.url, state, found);
      if ((await auth(provider, request)) === 'AUTHORIZED') return;
      const answer = await redirect.answer();
      const iss = answer.get('iss') ?? undefined;
      // An error from another issuer must not be shown either.
      validateAuthorizationResponseIssuer({
        iss,
        expectedIssuer: metadata?.issuer,
        issParameterSupported: metadata?.authorization_response_iss_parameter_supported === true,
      });
      const authorizationCode = answer.get('code');
      if (!authorizationCode)
        throw new Error(answer.get('error_description') ?? answer.get('error') ?? 'no code came back');
      await auth(provider, { ...request, authorizationCode, iss });
    } finally {
      redirect.close();
    }
  }

  private browserProvider(redirectUrl: string, state: string, found: OAuthDiscoveryState): OAuthClientProvider {
    let verifier = '';
    return {
      sdkLogger: QUIET,
      redirectUrl,
      clientMetadata: {
        client_name: 'mcp-assay',
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: this.options.clientSecret ? 'client_secret_basic' : 'none',
      },
      state: () => state,
      clientInformation: () => this.client,
      saveClientInformation: (client) => {
        this.client = client;
      },
      tokens: () => this.tokens,
      saveTokens: (tokens) => {
        this.tokens = tokens;
      },
      invalidateCredentials: () => {
        this.tokens = undefined;
      },
      codeVerifier: () => verifier,
      saveCodeVerifier: (value) => {
        verifier = value;
      },
      discoveryState: () => found,
      redirectToAuthorization: this.options.open ?? showSignIn,
    };
  }
}
