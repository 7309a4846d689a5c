// An app starts this in place of a stdio server. It joins the app to the proxy, which holds the real command and its secrets.
import { connect } from 'node:net';

const socket = connect(process.argv[2] ?? '');
process.stdin.pipe(socket).pipe(process.stdout);
socket.on('error', () => process.exit(1));
socket.on('close', () => process.stdout.write('', () => process.exit()));
